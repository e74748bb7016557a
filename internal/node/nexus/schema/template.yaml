schema_version: "1.0"
task_id: null              # such as T-042; a later report on a task settles the earlier ones
stream_id: null            # such as feat-001, inside a swarm
subagent_name: implementer
status: completed          # completed, qa_pass, qa_fail, escalated, blocked or aborted
attempt: 1                 # a failure at the last attempt is escalated, not qa_fail
max_attempts: 3
confidence: medium         # high, medium or low
handoff_to: parent         # parent, human or an agent's name
summary: "What was done, or why the work stopped."
artifacts_created: []      # {path, kind}
files_modified: []         # {path, lines, reason}
decisions_made: []         # {decision, rationale, citations: [], commit}
rejected_hypotheses: []
tests_added: []            # {name, file, type}
evidence_paths: []         # at least one for qa_pass
verification_commands: []  # {command, exit_code}
blockers_encountered: []   # {description, status: resolved|pending|escalated, resolution}
open_questions: []         # {id, text, blocks: true|false}
followup_tasks: []         # {summary, priority, deps: []}
tokens_used: 0
turns_used: 0
