"""The files that are read together. One file's failure is recorded, and the others go on."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import duckdb

from .source import FailedAssertion, ReadError, Source
from .table import Grid, SourceTable

FILE_ERRORS = (ReadError, OSError, duckdb.InvalidInputException, duckdb.IOException)


@dataclass(frozen=True)
class Batch:
    sources: tuple[Source, ...] = ()  # as opened
    grids: tuple[tuple[Source, Grid], ...] = ()  # those not yet cut into tables
    tables: tuple[SourceTable, ...] = ()
    failures: Mapping[str, str] = field(default_factory=dict[str, str])  # unread file -> why
    failed_assertions: tuple[FailedAssertion, ...] = ()
    notes: tuple[str, ...] = ()  # about the whole book

    @property
    def population(self) -> list[SourceTable]:
        return [table for table in self.tables if table.size and not table.excluded]

    def tables_of(self, source: Source) -> list[SourceTable]:
        return [table for table in self.tables if table.source.file == source.file]

    def with_tables(self, tables: Iterable[SourceTable]) -> Self:
        return replace(self, tables=tuple(tables))

    def swapping(self, changed: Mapping[SourceTable, SourceTable]) -> Self:
        return self.with_tables(changed.get(table, table) for table in self.tables)

    def each_file(self, stage: Callable[[Source], Iterable[SourceTable]]) -> Self:
        """With the tables that `stage` makes of each file, and without the files that it fails."""
        batch, tables = self, list[SourceTable]()
        for source in self.sources:
            try:
                tables += list(stage(source))
            except FILE_ERRORS as error:
                batch = batch.failing(source.file, error)
        return batch.with_tables(tables)

    def failing(self, file: str, error: Exception) -> Self:
        cause = error.strerror if isinstance(error, OSError) else None
        cause = re.sub(r'^\w[\w ]* Error: | in file "[^"]*"', "", cause or str(error))
        return replace(
            self,
            sources=tuple(source for source in self.sources if source.file != file),
            grids=tuple(pair for pair in self.grids if pair[0].file != file),
            tables=tuple(table for table in self.tables if table.source.file != file),
            failures={**self.failures, file: cause.split("\n")[0].strip()},
        )
