package llm

import (
	"cmp"
	"time"

	"flyquery/pkg/catalog"
)

// counted is an endpoint's report of what a request used.
type counted struct {
	Input  int      `json:"prompt_tokens"`
	Output int      `json:"completion_tokens"`
	Total  int      `json:"total_tokens"`
	Cost   *float64 `json:"cost"` // OpenRouter's, in US dollars
	Parts  struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

// cached is the part of the input that the provider had seen before.
func (c counted) cached() int { return max(min(c.Parts.Cached, c.Input), 0) }

// cost takes the user's price, then the endpoint's own bill, then the list price. It is nil with none.
func (c *Client) cost(m Model, used counted) *float64 {
	p, ok := c.prices[m.String()]
	if !ok {
		p, ok = c.prices[m.Name]
	}
	if !ok && used.Cost != nil && *used.Cost >= 0 {
		return used.Cost
	}
	if !ok {
		p, ok = listPrices[releaseDate.ReplaceAllString(m.String(), "")]
	}
	if !ok {
		return nil
	}
	fresh := used.Input - used.cached()
	return new((float64(fresh)*p.input + float64(used.cached())*p.cached + float64(used.Output)*p.output) / 1e6)
}

// charge is what a request takes from a budget: its cost, or else its tokens.
func (c *Client) charge(m Model, used counted) charge {
	if dollars := c.cost(m, used); dollars != nil {
		return charge{cents: *dollars * 100}
	}
	rate := max(c.settings.UnpricedTokensPerCent, 1)
	return charge{cents: float64(used.Input+used.Output) / float64(rate), tokensPerCent: rate}
}

// metered sends a request if the budgets can pay for its prompt, and then books what it used.
func (c *Client) metered(account Account, m Model, promptTokens int, send func() (counted, error)) error {
	held := c.charge(m, counted{Input: promptTokens})
	if err := reserve(account.Budgets, held); err != nil {
		return err
	}
	start := time.Now()
	used, err := send()
	if err != nil {
		spend(account.Budgets, -held.cents)
		return err
	}
	// Gemini bills thinking as output, and counts it only in the total.
	used.Output = max(used.Output, used.Total-used.Input, 0)
	used.Input = cmp.Or(max(used.Input, 0), promptTokens)
	spend(account.Budgets, c.charge(m, used).cents-held.cents)
	if account.Spent != nil {
		account.Spent(catalog.Usage{
			Agent: account.Agent, Model: m.String(), InputTokens: used.Input, OutputTokens: used.Output, CachedTokens: used.cached(),
			Seconds: time.Since(start).Round(time.Millisecond).Seconds(), Cost: c.cost(m, used),
		})
	}
	return nil
}
