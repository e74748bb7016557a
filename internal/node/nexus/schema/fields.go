package schema

import "sync"

// field is one key of the schema.
type field struct {
	name     string
	check    rule
	required bool
	title    string // the heading of its section in Markdown; without one it is a line of facts
}

func optional(name string, check rule) field { return field{name: name, check: check} }
func required(name string, check rule) field { return field{name: name, check: check, required: true} }

func (f field) titled(title string) field {
	f.title = title
	return f
}

// reportFields is NEXUS 1.0, in the order that Markdown shows it.
var reportFields = sync.OnceValue(func() []field {
	texts := listOf(isText)
	return []field{
		required("schema_version", isText),
		optional("task_id", isText),
		optional("stream_id", isText),
		required("subagent_name", isWords),
		optional("subagent_id", isText),
		optional("parent_session_id", isText),
		required("status", oneOf(Completed, QAPass, QAFail, Escalated, Blocked, Aborted)),
		optional("attempt", atLeast(0)),
		optional("max_attempts", atLeast(1)),
		optional("confidence", oneOf("high", "medium", "low")),
		optional("handoff_to", isText),
		optional("started_at", isTime),
		optional("finished_at", isTime),
		required("tokens_used", atLeast(0)),
		optional("cost_usd", isAmount),
		required("turns_used", atLeast(0)),
		optional("turns_max", atLeast(0)),
		optional("tool_calls", mapOf(atLeast(0))),

		required("summary", isWords).titled("Summary"),
		optional("recommendation", isText).titled("Recommendation"),
		required("blockers_encountered", records(
			optional("description", isText), optional("status", oneOf("resolved", "pending", "escalated")), optional("resolution", isText),
		)).titled("Blockers"),
		optional("open_questions", records(required("text", isText), optional("id", isText), optional("blocks", isBoolean))).titled("Open questions"),
		optional("followup_tasks", records(required("summary", isText), optional("priority", isText), optional("deps", texts))).titled("Follow-up tasks"),
		required("decisions_made", records(
			optional("decision", isText), optional("rationale", isText), optional("citations", texts), optional("commit", isText),
		)).titled("Decisions"),
		optional("rejected_hypotheses", texts).titled("Rejected hypotheses"),
		required("artifacts_created", records(optional("path", isText), optional("kind", isText))).titled("Artifacts created"),
		required("files_modified", records(optional("path", isText), optional("lines", isText), optional("reason", isText))).titled("Files modified"),
		optional("files_read_but_not_modified", texts).titled("Files read"),
		optional("auto_fixed", texts).titled("Fixed automatically"),
		optional("tests_added", records(optional("name", isText), optional("file", isText), optional("type", isText))).titled("Tests added"),
		optional("evidence_paths", texts).titled("Evidence"),
		optional("verification_commands", records(
			optional("command", isText), optional("exit_code", isInteger), optional("coverage_line", isAmount), optional("coverage_branch", isAmount),
		)).titled("Verification"),
		optional("tdd_state", mapping(
			optional("phase", oneOf("red", "green", "refactor", "n/a")), optional("last_test_command", isText),
			optional("last_test_exit_code", isInteger), optional("wip_sha", isText),
		)).titled("TDD state"),
		optional("adrs_referenced", texts).titled("ADRs"),
		optional("patterns_referenced", texts).titled("Patterns"),
		optional("incidents_referenced", texts).titled("Incidents"),
		optional("hook_blocks", listOf(isAnything)).titled("Hook blocks"),
		optional("classifier_denials", listOf(isAnything)).titled("Classifier denials"),
		optional("mcp_servers_used", listOf(isAnything)).titled("MCP servers"),
	}
})
