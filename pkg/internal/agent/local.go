package agent

import "context"

// IsLocal reports whether an agent's model runs on the kind of server that serves small ones.
func (t *Team) IsLocal(ctx context.Context, agent string) (bool, error) {
	return t.client.IsLocal(ctx, t.Model(agent))
}
