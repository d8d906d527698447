package settings

// Curating governs joins, renames and descriptions.
type Curating struct {
	RelationHeuristicMinConfidence float64 `setting:"relation_heuristic_min_confidence" workspace:"higher" help:"confidence at which a detected join may be used before approval"`
	RequireJoinApproval            bool    `setting:"require_join_approval" workspace:"only=true" help:"use no join until it is approved"`
}

func defaultCurating() Curating {
	return Curating{RelationHeuristicMinConfidence: 0.85}
}
