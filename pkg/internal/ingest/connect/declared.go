package connect

import (
	"slices"

	"flyquery/pkg/catalog"
)

// undeclare drops the joins whose foreign keys the server no longer has.
func undeclare(c *catalog.Catalog, keys []catalog.Relation) {
	c.Relations = slices.DeleteFunc(c.Relations, func(r catalog.Relation) bool {
		return r.Kind == catalog.RelationDeclared && r.Status == catalog.RelationApproved &&
			!slices.ContainsFunc(keys, func(key catalog.Relation) bool { return key.Ends() == r.Ends() })
	})
}
