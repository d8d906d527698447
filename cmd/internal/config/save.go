package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"flyquery/pkg/settings"
)

// Save writes these keys of s to the user's own file, and returns its path. It
// removes a key whose value is empty, and keeps the file's other entries and their comments.
func Save(s settings.Settings, keys ...string) (path string, err error) {
	if path, err = userFile(); err != nil {
		return "", err
	}
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(old, &document); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode { // the file holds comments at most
		document = yaml.Node{Kind: yaml.DocumentNode, HeadComment: strings.TrimSpace(string(old)), Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	}
	mapping := document.Content[0]
	mapping.Style = 0 // one entry to a line, also after an empty {}
	for _, e := range Entries(&s) {
		if slices.Contains(keys, e.Key) {
			mapping.Content = withEntry(mapping.Content, e.Key, e.String())
		}
	}
	text, err := yaml.Marshal(&document)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, text, 0o600)
}

// withEntry sets or removes a key among a mapping's nodes, in which keys and values alternate.
func withEntry(nodes []*yaml.Node, key, value string) []*yaml.Node {
	at := 0
	for at < len(nodes) && !strings.EqualFold(nodes[at].Value, key) {
		at += 2
	}
	if at == len(nodes) {
		nodes = append(nodes, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{})
	}
	if value == "" {
		return slices.Delete(nodes, at, at+2)
	}
	nodes[at+1].SetString(value)
	return nodes
}
