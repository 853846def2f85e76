"""The model in English. Cards, charts and play all take their sentences from here."""
