"""What the bundled detector learns from verdicts, beside other tools."""
