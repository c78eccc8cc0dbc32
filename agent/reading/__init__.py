"""Where headers and arithmetic leave a reading open, a model may propose one."""
