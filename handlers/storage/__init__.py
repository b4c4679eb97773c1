"""Everything that is stored or queued. docs/formats.md says how these may change."""
