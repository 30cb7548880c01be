package kube

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
)

// Memo is a Reader that asks each question once. It gives one request a steady view and a bounded number of
// reads, and must not outlive that request. Answers share their maps and slices, so callers must not edit them.
type Memo struct {
	reader  Reader
	answers sync.Map
}

type question struct {
	goType reflect.Type
	kind   string
	name   string
	query  Query
}

type answer struct {
	once  sync.Once
	value runtime.Object
	err   error
}

// NewMemo returns an empty Memo in front of reader.
func NewMemo(reader Reader) *Memo {
	return &Memo{reader: reader}
}

// Get implements Reader.
func (m *Memo) Get(ctx context.Context, namespace, name string, into Object) error {
	return m.ask(question{name: name, query: Query{Namespace: namespace}}, into, func(fresh runtime.Object) error {
		return m.reader.Get(ctx, namespace, name, fresh.(Object))
	})
}

// List implements Reader.
func (m *Memo) List(ctx context.Context, query Query, into ObjectList) error {
	return m.ask(question{query: query}, into, func(fresh runtime.Object) error {
		return m.reader.List(ctx, query, fresh.(ObjectList))
	})
}

// Assume makes obj the answer to every later Get of it.
func (m *Memo) Assume(obj Object) {
	known := &answer{value: obj}
	known.once.Do(func() {})
	m.answers.Store(question{
		reflect.TypeOf(obj), KindOf(obj).Kind, obj.GetName(), Query{Namespace: obj.GetNamespace()},
	}, known)
}

func (m *Memo) ask(key question, into runtime.Object, read func(runtime.Object) error) error {
	key.goType, key.kind = reflect.TypeOf(into), KindOf(into).Kind
	stored, _ := m.answers.LoadOrStore(key, &answer{})
	known := stored.(*answer)
	known.once.Do(func() {
		known.value = into.DeepCopyObject()
		known.err = read(known.value)
	})
	if known.err != nil {
		return fmt.Errorf("read %s: %w", key.kind, known.err)
	}
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(known.value).Elem())
	return nil
}
