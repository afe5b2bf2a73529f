"""The full language of tables: counts, sums, absences, parts of dates, and thresholds on them."""
