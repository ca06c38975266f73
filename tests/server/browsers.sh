#!/usr/bin/env bash
# The review page's tests that are too heavy for the suite. They need npm, chromium and firefox-esr.
set -euo pipefail
cd "$(dirname "$0")/../.."
tests=tests/server/test_review_page.py
modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT

npm install --silent --prefix "$modules" axe-core@4
AXE_CORE=$modules/node_modules/axe-core/axe.min.js TEST_STEPS=150 \
    python -m pytest $tests -k "accessibility or equals_the_screen"
TEST_BROWSER=firefox-esr python -m pytest $tests -k "main_path or keys or group or typed_sentence"
