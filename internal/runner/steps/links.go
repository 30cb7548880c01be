package steps

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path"
	"strconv"
	"time"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/step"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const (
	// startPatience is for a step's image to be pulled, and optionalPatience for one that the run can do without.
	startPatience    = 15 * time.Minute
	optionalPatience = 2 * time.Minute
	// answerPatience is added to a step's own time limit, which its agent keeps.
	answerPatience = time.Minute
	dialPause      = 5 * time.Millisecond
	pieceSize      = 1 << 20
)

// Link is the runner's connection to one step. It is nil for a step whose container did not start.
type Link struct {
	connection net.Conn
	requests   *gob.Encoder
	answers    *gob.Decoder
	secrets    []string
	// fault is the first failure to send something.
	fault error
}

// Links are by the steps' indexes.
type Links map[int]*Link

// Connect waits for the pod's steps. It changes the process's folder meanwhile, so nothing else may be at work.
func Connect(ctx context.Context, env environ.Env) Links {
	links, began := Links{}, time.Now()
	count, _ := strconv.Atoi(env[runprotocol.EnvLinks])
	for index := range count {
		if required, _ := runprotocol.LinkVariables(index); env[required] != "" {
			links[index] = dial(ctx, env[required], began.Add(startPatience))
		}
	}
	for index := range count {
		if _, optional := runprotocol.LinkVariables(index); env[optional] != "" {
			links[index] = dial(ctx, env[optional], began.Add(optionalPatience))
		}
	}
	return links
}

func dial(ctx context.Context, dir string, deadline time.Time) *Link {
	before, err := os.Getwd()
	if err != nil || os.Chdir(dir) != nil {
		return nil
	}
	defer func() { _ = os.Chdir(before) }()
	connection, err := net.Dial("unix", socketName)
	for ; err != nil; connection, err = net.Dial("unix", socketName) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return nil
		}
		time.Sleep(dialPause)
	}
	link := &Link{connection: connection, requests: gob.NewEncoder(connection), answers: gob.NewDecoder(connection)}
	var hello greeting
	link.fault = errors.Join(connection.SetReadDeadline(time.Now().Add(answerPatience)), link.answers.Decode(&hello))
	link.secrets = hello.Secrets
	return link
}

// Secrets are the values that the steps' containers were given.
func (l Links) Secrets() (values []string) {
	for _, link := range l {
		if link != nil {
			values = append(values, link.secrets...)
		}
	}
	return values
}

// Close ends the steps' containers.
func (l Links) Close() {
	for _, link := range l {
		if link != nil {
			_ = link.connection.Close()
		}
	}
}

func (l *Link) send(next request) {
	if l != nil && l.fault == nil {
		l.fault = errors.Join(l.connection.SetWriteDeadline(time.Now().Add(answerPatience)), l.requests.Encode(next))
	}
}

// SendFile puts a file in the step's own folder. A failure to is part of the step's outcome.
func (l *Link) SendFile(name string, mode fs.FileMode, content io.Reader) error {
	for isFirst := true; ; isFirst = false {
		part, err := io.ReadAll(io.LimitReader(content, pieceSize))
		if err != nil {
			return err
		}
		l.send(request{Piece: &piece{Name: name, Mode: mode, Content: part, IsFirst: isFirst}})
		if len(part) < pieceSize {
			return nil
		}
	}
}

// SendSource gives the step a copy of a folder. An error is one of reading that.
func (l *Link) SendSource(source fs.FS) error {
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		switch copied := path.Join(step.SourceDir, name); {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir(): // A downloaded module's may hold the credentials of its address.
			return fs.SkipDir
		case entry.IsDir():
			l.send(request{Piece: &piece{Name: copied, Mode: fs.ModeDir}})
		case entry.Type()&fs.ModeSymlink != 0:
			target, err := fs.ReadLink(source, name)
			l.send(request{Piece: &piece{Name: copied, Mode: fs.ModeSymlink, Content: []byte(target), IsFirst: true}})
			return err
		case entry.Type().IsRegular():
			file, err := source.Open(name)
			if err != nil {
				return err
			}
			return errors.Join(l.SendFile(copied, info.Mode(), file), file.Close())
		}
		return nil
	})
}

// Run has the step's command run, once.
func (l *Link) Run(ctx context.Context, start Start, timeout time.Duration) (outcome step.Outcome) {
	if l == nil {
		return step.Outcome{Fault: "did not run, since its container did not start: check its image and its Secrets"}
	}
	defer context.AfterFunc(ctx, func() { _ = l.connection.Close() })()
	if l.send(request{Start: &start}); l.fault == nil {
		l.fault = errors.Join(l.connection.SetReadDeadline(time.Now().Add(timeout+answerPatience)),
			l.answers.Decode(&outcome))
	}
	switch {
	case l.fault == nil:
		return outcome
	case ctx.Err() != nil:
		return step.Outcome{Fault: "was interrupted"}
	default:
		return step.Outcome{Fault: "gave no answer, as when its container runs out of memory: raise its resources"}
	}
}
