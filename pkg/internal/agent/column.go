package agent

import (
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
)

// profileLine is what the ingest agents are told of one column.
func profileLine(policy *privacy.Policy, c catalog.Column) string {
	c = policy.Column(c)
	facts := []string{c.Name + " " + c.Type}
	if c.Header != "" && !strings.EqualFold(c.Header, c.Name) {
		facts = append(facts, "headed "+privacy.Quote(c.Header))
	}
	if c.Profile.Unique {
		facts = append(facts, "unique")
	} else {
		facts = append(facts, fmt.Sprintf("%d distinct", c.Profile.Distinct))
	}
	if values := policy.Values(c); values != "" {
		facts = append(facts, values)
	}
	if c.Description != "" {
		facts = append(facts, fmt.Sprintf("described as %q", c.Description))
	}
	return strings.Join(facts, "; ")
}

func profileLines(policy *privacy.Policy, columns []catalog.Column) []string {
	lines := make([]string, len(columns))
	for i, c := range columns {
		lines[i] = profileLine(policy, c)
	}
	return lines
}
