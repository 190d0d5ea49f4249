-- One row if there is a reversal.

select 1 from documents where counts_as = 'reversal' limit 1
