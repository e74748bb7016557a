package cli

import (
	"slices"
	"strings"
)

// A topic is a heading of the top-level help, with the commands under it.
type topic struct {
	heading  string
	commands []*command
}

// topics is every command, in the order that help lists them. MCP has a tool
// for each one under the headings of daily work.
func topics() []topic {
	return []topic{
		{everyDay, slices.Concat(handoffCommands(), forkCommands(), reminderCommands(), noteCommands(), searchCommands(), briefCommands(), statusCommands(), syncCommands())},
		{together, slices.Concat(sessionCommands(), lockCommands())},
		{"In a browser", serveCommands()},
		{"Setting up", slices.Concat(setupCommands(), demoCommands())},
		{otherWays, slices.Concat(packetCommands(), planCommands(), taskCommands(), nexusCommands())},
		{"The graph", slices.Concat(sparqlCommands(), exportCommands(), importCommands())},
		{"Upkeep", slices.Concat(upkeepCommands(), projectCommands())},
		{"For agent hosts and shells", slices.Concat(hookCommands(), mcpCommands(), completionCommands())},
	}
}

const (
	everyDay  = "Every day"
	together  = "With other agents"
	otherWays = "Other ways to hand off"
)

// commandTree hangs each verb from its group, which comes before it in the table.
func commandTree() *command {
	root := &command{
		summary: "remember where a coding agent's work was left",
		example: "base scaffold\nbase install\nbase handoff create --doc notes/checkout.md\nbase brief",
	}
	for _, topic := range topics() {
		for _, cmd := range topic.commands {
			parent := root
			if group, _, isVerb := strings.Cut(cmd.name, " "); isVerb {
				parent = root.find(group)
			} else {
				cmd.heading = topic.heading
			}
			parent.verbs = append(parent.verbs, cmd)
		}
	}
	return root
}
