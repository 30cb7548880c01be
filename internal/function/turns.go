package function

import "sync"

// Turns makes callers with the same key go one after another. It only spares them lost races within one
// process: correctness rests on conditional writes.
type Turns struct {
	mutex sync.Mutex
	byKey map[string]*turn
}

type turn struct {
	sync.Mutex
	callers int
	// begun counts the turns begun. succeeded is the number of the latest one that returned no error.
	begun, succeeded uint64
}

// Take runs work, which must read the truth afresh. It skips work when another caller's began after this
// call and succeeded, since that one saw all that this one would.
func (t *Turns) Take(key string, work func() error) error {
	t.mutex.Lock()
	if t.byKey == nil {
		t.byKey = map[string]*turn{}
	}
	own := t.byKey[key]
	if own == nil {
		own = &turn{}
		t.byKey[key] = own
	}
	own.callers++
	arrived := own.begun
	t.mutex.Unlock()

	own.Lock()
	defer func() {
		own.Unlock()
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if own.callers--; own.callers == 0 {
			delete(t.byKey, key)
		}
	}()
	if own.succeeded > arrived {
		return nil
	}
	t.mutex.Lock()
	own.begun++
	number := own.begun
	t.mutex.Unlock()
	err := work()
	if err == nil {
		own.succeeded = number
	}
	return err
}
