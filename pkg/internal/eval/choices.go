package eval

import (
	"context"
	"errors"

	"flyquery/pkg/catalog"
)

// rightChoice finds the first choice of a question asked back that would be judged right. It counts from 1, and 0 is none.
func (t Task) rightChoice(ctx context.Context, answer *catalog.Answer) (n int, err error) {
	if !askedBack(answer) {
		return 0, nil
	}
	session, err := t.Subject.Engine.Open(ctx, t.Subject.Catalog.Tables)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, session.Close(), ctx.Err()) }()
	for i, choice := range answer.Choices {
		result, err := session.Run(ctx, choice.SQL, t.Subject.Settings.EvalMaxRows)
		if err == nil && t.judge(&catalog.Answer{Status: catalog.StatusOK, Result: result}).Verdict == catalog.VerdictRight {
			return i + 1, nil
		}
	}
	return 0, nil
}

func askedBack(answer *catalog.Answer) bool {
	return answer != nil && answer.Status == catalog.StatusDeclined && len(answer.Choices) > 0
}
