package terragrunt

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/magos-serverless/magos/internal/runner/environ"
)

// RelayCommand is the runner's argument when Terragrunt starts it, as its engine or through run_cmd.
const RelayCommand = "terragrunt-relay"

// envRelay holds the address of the runner that started Terragrunt. Its path is secret, as loopback may be shared.
const envRelay = "MAGOS_TERRAGRUNT_RELAY"

// request is one start of the relay. Arguments and variables may hold any bytes, hence gob.
type request struct {
	Args, Env []string
	Dir       string
	answer    chan reply
}

type reply struct {
	Stdout []byte
	Failed bool
	// Engine is set when the real engine should run in the relay's place, with its data in DataDir.
	Engine, DataDir string
}

// Relay hands its arguments to the runner, and does as that answers. It returns the exit code.
func Relay(env environ.Env, args []string) int {
	answer, err := ask(env, args)
	if err == nil && answer.Engine != "" {
		env["TF_DATA_DIR"] = answer.DataDir
		err = syscall.Exec(answer.Engine, append([]string{answer.Engine}, args...), env.List())
	}
	if err == nil {
		_, err = os.Stdout.Write(answer.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "magos:", err)
	}
	if err != nil || answer.Failed {
		return 1
	}
	return 0
}

func ask(env environ.Env, args []string) (answer reply, err error) {
	asked := request{Args: args, Env: env.List()}
	if asked.Dir, err = syscall.Getwd(); err != nil {
		return answer, err
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(asked); err != nil {
		return answer, err
	}
	response, err := http.Post(env[envRelay], "application/octet-stream", &body)
	if err != nil {
		return answer, errors.New("the runner that started Terragrunt does not answer")
	}
	defer func() { _ = response.Body.Close() }()
	err = gob.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}

// listen passes the relays' requests to whoever waits for Terragrunt, so that all is done on one goroutine.
func (u *Unit) listen() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("listen on loopback for Terragrunt's calls: %w", err)
	}
	secret, routes := "/"+rand.Text(), http.NewServeMux()
	routes.HandleFunc("POST "+secret, func(w http.ResponseWriter, r *http.Request) {
		asked := request{answer: make(chan reply, 1)}
		if gob.NewDecoder(r.Body).Decode(&asked) != nil || len(asked.Args) == 0 {
			return
		}
		select {
		case u.requests <- asked:
			_ = gob.NewEncoder(w).Encode(<-asked.answer) // A relay that has gone needs no answer.
		case <-r.Context().Done():
		}
	})
	u.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	u.env = append(u.env, envRelay+"=http://"+listener.Addr().String()+secret)
	go func() { _ = u.server.Serve(listener) }() // It ends with Close.
	return nil
}
