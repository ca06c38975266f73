"""What the grammars of formal and familiar address share."""
