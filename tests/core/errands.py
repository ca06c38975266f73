"""Jobs for helper processes, which can import a module but not a test."""

import os
import time


def slow_square(number):
    time.sleep(0.01)
    return number * number, os.getpid()


def fatal_elsewhere(caller):
    if os.getpid() != caller:
        os._exit(1)
    return "survived"
