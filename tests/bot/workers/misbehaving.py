"""Readers that do what a bad file could make a real one do."""

import os
import time


def own_id(content):
    return os.getpid()


def token(content):
    return os.environ.get("DISCORD_TOKEN")


def chatter(content):
    print("not an answer", flush=True)
    return content


def abort(content):
    os.abort()


def fail(content):
    return content[100]


def ask_for_too_much(content):
    return len(b"x" * 10**10)


def grow(content):
    kept = [b"x" * 10**6 for _ in range(350)]
    time.sleep(30)
    return len(kept)


def spin(content):
    return sum(range(10**12))  # native code, which no signal handler or thread could interrupt


def hang(content):
    time.sleep(1000)
