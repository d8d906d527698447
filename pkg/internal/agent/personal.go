package agent

import "context"

// Personal reports whether an agent's model runs on the kind of server that serves small ones.
func (t *Team) Personal(ctx context.Context, agent string) (bool, error) {
	return t.client.Personal(ctx, t.Model(agent))
}
