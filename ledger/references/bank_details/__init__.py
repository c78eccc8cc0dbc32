"""Match bank accounts however they are written, and mask those of staff."""
