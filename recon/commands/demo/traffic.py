"""A month of messages between a shop, an ERP, a warehouse and a bank, with faults planted in it."""

import random
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/Berlin")
DAYS = 30

UNKNOWN_CUSTOMER = '{"type":"https://erp.example.com/problems/unknown-customer","title":"No customer kim@example.org"}'
_ORDERS_PER_HOUR = (2, 1, 1, 1, 1, 2, 4, 7, 11, 14, 16, 17, 18, 16, 15, 15, 16, 18, 21, 24, 22, 15, 8, 4)
_COUNTRIES = {"DE": 70, "AT": 12, "NL": 8, "FR": 6, "CH": 4}  # of a hundred orders
_SHIPMENTS_PER_HOUR = (0,) * 7 + (12, 22, 26, 27, 25, 14, 24, 27, 26, 21, 12) + (0,) * 6


@dataclass
class Line:
    """One line of one side's log."""

    key: str
    at: datetime
    cents: int
    status: str
    note: str = ""
    quantity: int = 1
    country: str = ""


@dataclass
class Message:
    attempts: list[Line]
    bookings: list[Line]


@dataclass
class Traffic:
    orders: dict[date, list[Message]] = field(default_factory=dict)
    confirmations: dict[date, list[Message]] = field(default_factory=dict)
    deliveries: dict[date, list[Message]] = field(default_factory=dict)
    shipments: dict[date, list[Message]] = field(default_factory=dict)
    stock: dict[date, list[Message]] = field(default_factory=dict)
    invoices: dict[date, list[Message]] = field(default_factory=dict)


def at(day: date, hour: int, minute: int = 0, second: int = 0) -> datetime:
    return datetime.combine(day, time(hour, minute, second), ZONE)


def later(line: Line, seconds: int, **changes: Any) -> Line:
    return replace(line, at=line.at + timedelta(seconds=seconds), **changes)


def month_of_traffic(today: date) -> Traffic:
    dice, traffic = random.Random(7), Traffic()
    streams = (
        (traffic.orders, "SO-{}", 481_000, _ORDERS_PER_HOUR),
        (traffic.deliveries, "{}", 80_412_000, _ORDERS_PER_HOUR),
        (traffic.shipments, "{}", 80_412_000, _SHIPMENTS_PER_HOUR),
    )
    for days, name, number, rates in streams:
        for day in (today - timedelta(days=back) for back in range(DAYS - 1, -1, -1)):
            days[day] = []
            for hour, rate in enumerate(rates if days is not traffic.shipments or day.weekday() < 6 else ()):
                for second in sorted(dice.sample(range(3400), round(rate * dice.uniform(0.75, 1.25)))):
                    number += 1
                    cents = round(dice.lognormvariate(4.3, 0.8)) * 100 + dice.choice((0, 50, 90, 95))
                    attempt = Line(name.format(number), at(day, hour) + timedelta(seconds=second), cents, "201")
                    days[day].append(
                        Message([attempt], [later(attempt, round(dice.lognormvariate(2.2, 0.7)), status="53")])
                    )
    _give_countries(traffic.orders)
    _plant_order_faults(traffic.orders, today)
    _plant_order_incidents(traffic.orders, today)
    _plant_delivery_faults(traffic.deliveries, today)
    traffic.confirmations = _confirmations(traffic.orders, today)
    traffic.stock = {day: _stock_levels(day, dice) for day in traffic.orders}
    _plant_stock_faults(traffic.stock, today)
    traffic.invoices = {day: _invoices(day, 70_000 + 20 * place, dice) for place, day in enumerate(traffic.orders)}
    _plant_payment_faults(traffic.invoices, today)
    return traffic


def _give_countries(orders: dict[date, list[Message]]) -> None:
    dice = random.Random(8)
    for order in (order for messages in orders.values() for order in messages):
        (order.attempts[0].country,) = dice.choices(list(_COUNTRIES), list(_COUNTRIES.values()))


def _confirmations(orders: dict[date, list[Message]], today: date) -> dict[date, list[Message]]:
    """The ERP confirms what it has booked, and forgets one."""
    forgotten = orders[today - timedelta(days=5)][30]
    return {
        day: [
            Message([later(order.bookings[0], 20)], [later(order.bookings[0], 24)])
            for order in messages
            if order.bookings and order is not forgotten
        ]
        for day, messages in orders.items()
    }


def _stock_levels(day: date, dice: random.Random) -> list[Message]:
    updates = [
        Line(f"ART-{100 + article}", at(day, hour, article), 0, "", quantity=dice.randrange(1, 200))
        for hour in (1, 9, 17)
        for article in range(20)
    ]
    return [Message([update], [later(update, 3)]) for update in updates]


def _invoices(day: date, first: int, dice: random.Random) -> list[Message]:
    invoices = [
        Line(f"RE-{first + hour}", at(day, hour, dice.randrange(60)), dice.randrange(80_00, 4000_00), "")
        for hour in range(7, 17)
    ]
    # Those of odd hours are paid at once, the others two days later.
    return [Message([each], [later(each, 3600 if each.at.hour % 2 else 2 * 86_400)]) for each in invoices]


def _plant_stock_faults(stock: dict[date, list[Message]], today: date) -> None:
    stock[today - timedelta(days=8)][3].bookings = []  # no fault: the next update puts it right

    # An article sells out, and the shop never hears of it.
    day = today - timedelta(days=2)
    sold_out = stock[day][-1]
    sold_out.attempts[0].quantity, sold_out.bookings = 0, []
    for next_day in (day + timedelta(days=1), today):
        stock[next_day] = [each for each in stock[next_day] if each.attempts[0].key != sold_out.attempts[0].key]


def _plant_payment_faults(invoices: dict[date, list[Message]], today: date) -> None:
    def paid_together(back: int, less: int) -> None:
        one, other = invoices[today - timedelta(days=back)][:2]
        transfer, absorbed = other.bookings[0], one.bookings.pop()
        transfer.key, transfer.cents = f"{absorbed.key} {transfer.key}", absorbed.cents + transfer.cents - less

    # No faults: two instalments, and one transfer for two invoices.
    bookings = invoices[today - timedelta(days=20)][4].bookings
    bookings[:] = later(bookings[0], 0, cents=50_00), later(bookings[0], 86_400, cents=bookings[0].cents - 50_00)
    paid_together(18, less=0)

    paid_together(11, less=25_00)
    typo = invoices[today - timedelta(days=10)][2].bookings[0]
    typo.key = typo.key.replace("RE-70", "RE-07")


def _plant_order_faults(orders: dict[date, list[Message]], today: date) -> None:
    def on(back: int, number: int) -> tuple[Message, Line, Line]:
        message = orders[today - timedelta(days=back)][number]
        return message, message.attempts[0], message.bookings[0]

    # Yesterday's totals agree: one order of 100.00 is lost, and another is booked twice after a blind retry.
    message, attempt, _ = on(1, 60)
    attempt.cents, message.bookings = 100_00, []
    message, attempt, booking = on(1, 130)
    attempt.cents = booking.cents = 100_00
    _time_out_and_repeat(message)

    # No faults: a straggler across midnight, a retry that worked, and an error answer to a call that was booked.
    _, attempt, booking = on(1, -1)
    attempt.at, booking.at = at(today - timedelta(days=2), 23, 59, 40), at(today - timedelta(days=1), 0, 2, 5)
    message, attempt, booking = on(1, 20)
    attempt.status, booking.at = "503", booking.at + timedelta(seconds=60)
    message.attempts.append(later(attempt, 60, status="201"))
    on(1, 170)[1].status = "504"

    message, attempt, _ = on(3, 90)
    attempt.status, attempt.note, message.bookings = "422", UNKNOWN_CUSTOMER, []
    _, attempt, booking = on(4, 75)
    booking.cents = attempt.cents * 10
    message, _, booking = on(6, 40)
    message.bookings.append(later(booking, 7200, status="ST"))
    message, attempt, _ = on(12, 50)
    message.attempts.append(later(attempt, 900, cents=attempt.cents + 490))
    message, _, booking = on(15, 80)
    message.bookings.append(later(booking, 30, key=""))
    _, _, booking = on(2, 110)
    booking.at += timedelta(days=1, hours=2)  # missing at first, then healed


def _plant_order_incidents(orders: dict[date, list[Message]], today: date) -> None:
    def on(back: int) -> list[Message]:
        return orders[today - timedelta(days=back)]

    # For two days, a release of the ERP drops the orders for Switzerland.
    for order in on(3) + on(2):
        if order.attempts[0].country == "CH":
            order.bookings = []

    # When the ERP is slow, the shop gives up waiting and sends again.
    for back, number in ((6, 205), (5, 148), (5, 211), (4, 96), (4, 190), (4, 223)):
        _time_out_and_repeat(on(back)[number])

    # For an hour, the ERP stores the shop's numbers without their prefix.
    for order in on(9)[100:112]:
        order.bookings[0].key = order.attempts[0].key.removeprefix("SO-")


def _time_out_and_repeat(message: Message) -> None:
    """The receiver books both attempts."""
    attempt = message.attempts[0]
    message.attempts.append(later(attempt, 60))
    message.bookings.append(later(message.bookings[0], 62))
    attempt.status, attempt.note = "504", "upstream timed out"


def _plant_delivery_faults(deliveries: dict[date, list[Message]], today: date) -> None:
    for message in (message for messages in deliveries.values() for message in messages):
        message.attempts[0].quantity = message.bookings[0].quantity = 1 + message.attempts[0].cents // 40_00
    deliveries[today - timedelta(days=7)][70].bookings[0].quantity += 10  # the value agrees

    yesterday = today - timedelta(days=1)
    for message in deliveries[yesterday]:
        if at(yesterday, 14, 5) <= message.attempts[0].at <= at(yesterday, 15, 20):  # the warehouse was down
            message.attempts[0].status, message.bookings = "503", []
