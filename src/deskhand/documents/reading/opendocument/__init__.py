"""OpenDocument texts, spreadsheets, presentations and drawings, which share one vocabulary."""
