"""A month of messages between a shop, an ERP and a warehouse, with faults planted in it."""

import random
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/Berlin")
DAYS = 30

UNKNOWN_CUSTOMER = '{"type":"https://erp.example.com/problems/unknown-customer","title":"No customer kim@example.org"}'
_ORDERS_PER_HOUR = (2, 1, 1, 1, 1, 2, 4, 7, 11, 14, 16, 17, 18, 16, 15, 15, 16, 18, 21, 24, 22, 15, 8, 4)
_SHIPMENTS_PER_HOUR = (0,) * 7 + (12, 22, 26, 27, 25, 14, 24, 27, 26, 21, 12) + (0,) * 6


@dataclass
class Line:
    """One line of one side's log."""

    key: str
    at: datetime
    cents: int
    status: str
    note: str = ""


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


def at(day: date, hour: int, minute: int = 0, second: int = 0) -> datetime:
    return datetime.combine(day, time(hour, minute, second), ZONE)


def later(line: Line, seconds: int, **changes: Any) -> Line:
    return replace(line, at=line.at + timedelta(seconds=seconds), **changes)


def month_of_traffic(today: date) -> Traffic:
    dice, traffic = random.Random(7), Traffic()
    streams = (
        (traffic.orders, "SO-{}", 481_000, _ORDERS_PER_HOUR),
        (traffic.confirmations, "SO-{}", 481_000, _ORDERS_PER_HOUR),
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
    _plant_order_faults(traffic.orders, today)
    _plant_delivery_faults(traffic.deliveries, today)
    return traffic


def _plant_order_faults(orders: dict[date, list[Message]], today: date) -> None:
    def on(back: int, number: int) -> tuple[Message, Line, Line]:
        message = orders[today - timedelta(days=back)][number]
        return message, message.attempts[0], message.bookings[0]

    # Yesterday's totals agree: one order of 100.00 is lost, and another is booked twice after a blind retry.
    message, attempt, _ = on(1, 60)
    attempt.cents, message.bookings = 100_00, []
    message, attempt, booking = on(1, 130)
    attempt.cents = booking.cents = 100_00
    attempt.status, attempt.note = "504", "upstream timed out"
    message.attempts.append(later(attempt, 60, status="201", note=""))
    message.bookings.append(later(booking, 62))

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
    _, attempt, booking = on(9, 100)
    booking.key = attempt.key.replace("-", "")  # typed in by hand: a missing and an unexpected twin
    message, attempt, _ = on(12, 50)
    message.attempts.append(later(attempt, 900, cents=attempt.cents + 490))
    message, _, booking = on(15, 80)
    message.bookings.append(later(booking, 30, key=""))
    _, _, booking = on(2, 110)
    booking.at += timedelta(days=1, hours=2)  # missing at first, then healed


def _plant_delivery_faults(deliveries: dict[date, list[Message]], today: date) -> None:
    yesterday = today - timedelta(days=1)
    for message in deliveries[yesterday]:
        if at(yesterday, 14, 5) <= message.attempts[0].at <= at(yesterday, 15, 20):  # the warehouse was down
            message.attempts[0].status, message.bookings = "503", []
