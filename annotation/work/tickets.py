"""A queue of things with seats, in which each has a ticket. Pages are kept so, and the marketplace's HITs."""

from typing import NamedTuple

from annotation import sql


class Queue(NamedTuple):
    """A table with `free_seats` and `ticket`, and the column within which its tickets are numbered."""

    table: str
    within: str

    def take_seat(self, row_id: int) -> bool:
        """Take one of the free seats. False if there is none."""
        statement = f"UPDATE {self.table} SET free_seats = free_seats - 1 WHERE id = %s AND free_seats > 0"
        return bool(sql.execute(statement, row_id))

    def requeue(self, queue_id: int, row_id: int, more_seats: int = 0) -> None:
        """Send a row to the tail, so that workers who have passed it meet it again."""
        sql.execute(
            f"UPDATE {self.table} SET free_seats = free_seats + %s, ticket = %s WHERE id = %s",
            more_seats,
            self.last_ticket(queue_id) + 1,
            row_id,
        )

    def last_ticket(self, queue_id: int) -> int:
        """The ticket at the tail."""
        return sql.rows(f"SELECT MAX(ticket) FROM {self.table} WHERE {self.within} = %s", queue_id)[0][0] or 0
