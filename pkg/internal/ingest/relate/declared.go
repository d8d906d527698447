package relate

import (
	"cmp"
	"slices"

	"flyquery/pkg/catalog"
)

// Declare makes a database's foreign keys approved joins, in place of the
// detector's guesses for the same columns. What a user decided of one stands.
func Declare(c *catalog.Catalog, keys []catalog.Relation) {
	for _, key := range keys {
		key.Kind, key.Status, key.Confidence, key.Reason = catalog.RelationDeclared, catalog.RelationApproved, 1, cmp.Or(key.Reason, "a foreign key; the server declares it")
		c.Relations = slices.DeleteFunc(c.Relations, func(r catalog.Relation) bool {
			return r.Detected() && r.From() == key.From() && r.To() != key.To()
		})
		i := slices.IndexFunc(c.Relations, func(r catalog.Relation) bool { return r.Ends() == key.Ends() })
		if i < 0 {
			c.Relations = append(c.Relations, key)
		} else if r := &c.Relations[i]; r.Status == catalog.RelationProposed || r.Kind == key.Kind && r.Status == key.Status {
			key.ID, key.Unmatched = r.ID, r.Unmatched
			*r = key
		}
	}
}
