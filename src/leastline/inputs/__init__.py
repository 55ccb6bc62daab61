"""Whatever a caller passes becomes a `RowSource` of plain columns here, or a clear error."""
