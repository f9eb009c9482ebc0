#!/bin/sh
# Plays Claude Code's part in a scratch folder: a past session holds a mistake, and the next session is warned of it.
set -e
somni="$(cd "$(dirname "$0")/../.." && pwd)/dist/bin/somni.js"
scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && cd "$scratch"
export CLAUDE_CONFIG_DIR="$scratch/claude" SOMNI_DATA="$scratch/somni" SOMNI_URL= SOMNI_MODEL= SOMNI_EMBEDDER=none

line() { printf '{"type":"%s","uuid":"%s","sessionId":"one","cwd":"%s","message":{"role":"%s","content":[%s]}}\n' "$1" "$2" "$scratch" "$1" "$3"; }
mkdir -p claude/projects/demo && {
  line user 1 '{"type":"text","text":"Seed the database."}'
  line assistant 2 '{"type":"tool_use","id":"a","name":"Bash","input":{"command":"python seed.py"}}'
  line user 3 '{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"bash: python: command not found"}'
  line assistant 4 '{"type":"tool_use","id":"b","name":"Bash","input":{"command":"python3 seed.py"}}'
  line user 5 '{"type":"tool_result","tool_use_id":"b","content":"Seeded 40 rows"}'
} > claude/projects/demo/one.jsonl

node "$somni" connect claude-code
hook=$(node -p 'require("./claude/settings.json").hooks.PreToolUse[0].hooks[0].command')
echo '{"hook_event_name":"PreToolUse","session_id":"two","tool_name":"Bash","tool_input":{"command":"python app.py"}}' | sh -c "$hook"
