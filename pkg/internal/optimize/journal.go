package optimize

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"flyquery/pkg/catalog"
)

// journal keeps all that a run has paid for. A search is a function of its seed
// and of what the models said, so a run resumes by starting again and reading that from here.
type journal struct {
	lock *flock.Flock

	mu       sync.Mutex
	file     *os.File
	replies  map[string]string
	rollouts map[string]rollout
	usage    []catalog.Usage
}

// entry is one line: a request to a model, or a finished case.
type entry struct {
	Key     string          `json:"key"`
	Usage   []catalog.Usage `json:"usage,omitempty"`
	Reply   *string         `json:"reply,omitempty"` // nil when it was paid for but is of no use
	Rollout *rollout        `json:"rollout,omitempty"`
}

func openJournal(path string) (_ *journal, err error) {
	j := &journal{lock: flock.New(path + ".lock"), replies: map[string]string{}, rollouts: map[string]rollout{}}
	if locked, err := j.lock.TryLock(); err != nil || !locked {
		return nil, errors.Join(errors.New("another flyquery is working on this run; wait for it, or choose another --seed"), err)
	}
	if j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, errors.Join(err, j.lock.Close())
	}
	if err := j.read(); err != nil {
		return nil, errors.Join(err, j.close())
	}
	return j, nil
}

// read drops a last line that a kill cut short.
func (j *journal) read() error {
	content, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	content = content[:bytes.LastIndexByte(content, '\n')+1]
	number := 0
	for line := range bytes.Lines(content) {
		number++
		var e entry
		if err := json.Unmarshal(line, &e); err != nil {
			return fmt.Errorf("%s:%d is damaged: %w; remove that line, or choose another --seed", j.file.Name(), number, err)
		}
		j.learn(e)
	}
	return j.file.Truncate(int64(len(content)))
}

func (j *journal) learn(e entry) {
	j.usage = append(j.usage, e.Usage...)
	if e.Reply != nil {
		j.replies[e.Key] = *e.Reply
	}
	if e.Rollout != nil {
		j.rollouts[e.Key] = *e.Rollout
	}
}

func (j *journal) add(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.learn(e)
	_, err = j.file.Write(append(line, '\n'))
	return err
}

// remember keeps a rollout in memory only, so a resumed run does not have it.
func (j *journal) remember(key string, r rollout) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.rollouts[key] = r
}

func (j *journal) reply(key string) (string, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	reply, ok := j.replies[key]
	return reply, ok
}

func (j *journal) rollout(key string) (rollout, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	r, ok := j.rollouts[key]
	return r, ok
}

func (j *journal) close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

// digest names a list of strings and numbers.
func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return hex.EncodeToString(sum[:16])
}
