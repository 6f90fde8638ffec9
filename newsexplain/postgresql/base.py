"""A hung server enforces no timeout and its machine still answers TCP, so only the client can give up."""

import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base

REST_SECONDS = 2  # after a failure, so that the requests in the queue fail at once and do not each time out


class DatabaseWrapper(base.DatabaseWrapper):
    patience: float | None = None  # seconds for one answer; commands and jobs wait for as long as it takes
    _resting_until = 0.0

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.patience is None:
            return super().get_new_connection(conn_params)
        if time.monotonic() < self._resting_until:
            raise psycopg.OperationalError("the database did not answer a moment ago")
        try:
            connection = super().get_new_connection(conn_params)
        except psycopg.errors.ConnectionTimeout:
            self._rest()
            raise
        self._limit_waiting(connection)
        return connection

    def _limit_waiting(self, connection: Any) -> None:
        wait = connection.wait

        def wait_or_give_up(*args: Any, **kwargs: Any) -> Any:
            started = time.monotonic()
            try:
                return wait(*args, **kwargs | {"timeout": self.patience})
            except psycopg.OperationalError:
                if self.patience and time.monotonic() - started >= self.patience:
                    connection.close()  # which rolls its transaction back
                    self._rest()
                raise

        connection.wait = wait_or_give_up

    def _rest(self) -> None:
        self._resting_until = time.monotonic() + REST_SECONDS
