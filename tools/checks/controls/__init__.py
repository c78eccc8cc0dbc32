"""Who keyed and approved a record, and when: for journals and payments alike."""
