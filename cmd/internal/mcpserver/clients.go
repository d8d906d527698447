package mcpserver

import (
	"encoding/json"
	"maps"
	"slices"

	"flyquery/cmd/internal/present"
)

// Client is a program that can start the server.
type Client struct {
	// Where says what to do with the lines of Config.
	Where string
	// Config gives the lines with which the client starts a command.
	Config func(command []string) string
}

func clients() map[string]Client {
	return map[string]Client{
		"claude-code":    {"Run this:", commandLine("claude mcp add --transport stdio flyquery --")},
		"claude-desktop": {"Merge this into claude_desktop_config.json, and restart Claude:", jsonFile("mcpServers", "")},
		"codex":          {"Run this:", commandLine("codex mcp add flyquery --")},
		"cursor":         {"Merge this into ~/.cursor/mcp.json, or a project's .cursor/mcp.json:", jsonFile("mcpServers", "")},
		"gemini":         {"Merge this into ~/.gemini/settings.json, or a project's .gemini/settings.json:", jsonFile("mcpServers", "")},
		"vscode":         {"Merge this into a project's .vscode/mcp.json:", jsonFile("servers", "stdio")},
	}
}

// ClientNames lists the clients that FindClient knows.
func ClientNames() []string { return slices.Sorted(maps.Keys(clients())) }

// FindClient reports false for an unknown name.
func FindClient(name string) (Client, bool) {
	client, ok := clients()[name]
	return client, ok
}

func commandLine(start string) func([]string) string {
	return func(command []string) string { return start + " " + present.CommandLine(command...) }
}

func jsonFile(key, transport string) func([]string) string {
	type entry struct {
		Type    string   `json:"type,omitempty"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	return func(command []string) string {
		text, _ := json.MarshalIndent(map[string]map[string]entry{key: {"flyquery": {transport, command[0], command[1:]}}}, "", "  ") // strings cannot fail
		return string(text)
	}
}
