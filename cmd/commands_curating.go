package cmd

import "github.com/spf13/cobra"

func curatingCommands(a *app) []*cobra.Command {
	return []*cobra.Command{newMetrics(a), newGlossary(a), newExamples(a), newRelations(a), newSchemaChanges(a), newDescribe(a), newContext(a)}
}
