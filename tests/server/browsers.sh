#!/usr/bin/env bash
# The review page's tests that are too heavy for the suite. They need npm, chromium and firefox-esr.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

npm install --silent --prefix "$folder" axe-core@4 puppeteer-core@24
FIREFOX=$(command -v firefox-esr)
export FIREFOX NODE_PATH=$folder/node_modules AXE_CORE=$folder/node_modules/axe-core/axe.min.js
TEST_STEPS=${TEST_STEPS:-100} python -m pytest tests/server/test_review_page.py \
    -k "accessibility or firefox or equals_the_screen" "$@"
