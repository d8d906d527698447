package relate

import (
	"slices"
	"strings"
)

// idle reports whether a candidate is not worth a query on a large table of a
// warehouse: two columns of labels or prose that only share a name, such as
// "name" or "comment". Many tables have those, and they refer to nothing.
func (c candidate) idle() bool {
	prose := slices.ContainsFunc(c.to.Profile.Values, func(v string) bool { return strings.Contains(v, " ") })
	if c.clue != sharedText || c.to.claim > noClaim {
		return false
	}
	if c.to.Profile.Sampled {
		return prose || c.from.Profile.Unique
	}
	return c.from.Profile.Sampled && (c.from.Profile.Unique || prose && c.from.Profile.Distinct > 2*c.to.present())
}
