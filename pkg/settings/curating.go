package settings

// Curating governs joins, renames and descriptions.
type Curating struct {
	RelationHeuristicMinConfidence float64 `setting:"relation_heuristic_min_confidence" workspace:"higher" help:"confidence at which a detected join may be used before approval"`
	RequireJoinApproval            bool    `setting:"require_join_approval" workspace:"only=true" help:"use no join until it is approved"`
	RelationProposalsPerPair       int     `setting:"relation_proposals_per_pair" workspace:"lower" help:"joins that a model may propose between two tables"`
	RenameMinConfidence            float64 `setting:"rename_min_confidence" workspace:"higher" help:"confidence at which a rename is followed without confirmation"`
	RenameSampleRows               int     `setting:"rename_sample_rows" workspace:"lower" help:"rows of two snapshots that are compared to find renames"`
	MaxRenamePairs                 int     `setting:"max_rename_pairs" workspace:"lower" help:"the most pairs of a removed and an added column that are compared"`
	DescribeBatch                  int     `setting:"describe_batch" workspace:"lower" help:"columns that a model describes in one call"`
	DescribeParallel               int     `setting:"describe_parallel" workspace:"lower" help:"calls that describe columns at once"`
	MaxContextMB                   int     `setting:"max_context_mb" workspace:"lower" help:"the largest context file"`
}

func defaultCurating() Curating {
	return Curating{
		RelationHeuristicMinConfidence: 0.85,
		RelationProposalsPerPair:       3,
		RenameMinConfidence:            0.8,
		RenameSampleRows:               1000,
		MaxRenamePairs:                 100_000,
		DescribeBatch:                  20,
		DescribeParallel:               4,
		MaxContextMB:                   16,
	}
}
