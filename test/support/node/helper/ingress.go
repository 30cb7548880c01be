package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

const ingressAPI = "/apis/networking.internal.knative.dev/v1alpha1"

type ingress struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Rules []struct {
			Hosts []string
			HTTP  struct{ Paths []struct{ Splits []split } }
		}
	}
	Status struct{ ObservedGeneration int64 }
}

type split struct {
	ServiceName, ServiceNamespace string
	ServicePort                   int
	AppendHeaders                 map[string]string
}

// serveIngress stands in for Kourier: it reports each Ingress ready, and proxies each host to its first split.
func serveIngress(ip string) error {
	config, err := kube.LoadConfig("")
	if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	var hosts sync.Map
	go func() {
		for range time.Tick(time.Second) {
			if err := admitIngresses(context.Background(), client, ip, &hosts); err != nil {
				log.Print(err)
			}
		}
	}()
	// A kept connection would outlive the Service's switch between the activator and a pod.
	transport := &http.Transport{DisableKeepAlives: true}
	return http.ListenAndServe(net.JoinHostPort(ip, "80"),
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			found, ok := hosts.Load(r.Host)
			if !ok {
				http.NotFound(w, r)
				return
			}
			target := found.(split)
			(&httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
				r.Out.URL.Scheme = "http"
				r.Out.URL.Host = fmt.Sprintf("%s.%s.svc.cluster.local:%d", target.ServiceName, target.ServiceNamespace,
					target.ServicePort)
				for name, value := range target.AppendHeaders {
					r.Out.Header.Set(name, value)
				}
			}}).ServeHTTP(w, r)
		}))
}

func admitIngresses(ctx context.Context, client *kube.REST, ip string, hosts *sync.Map) error {
	body, err := client.Raw().Get().AbsPath(ingressAPI, "ingresses").DoRaw(ctx)
	if err != nil {
		return err
	}
	var list struct{ Items []ingress }
	if err := json.Unmarshal(body, &list); err != nil {
		return err
	}
	for _, item := range list.Items {
		for _, rule := range item.Spec.Rules {
			for _, host := range rule.Hosts {
				hosts.Store(host, rule.HTTP.Paths[0].Splits[0])
			}
		}
		if item.Status.ObservedGeneration == item.Metadata.Generation {
			continue
		}
		status := fmt.Appendf(nil, `{"status": {"observedGeneration": %d,
			"publicLoadBalancer": {"ingress": [{"ip": %[2]q}]}, "privateLoadBalancer": {"ingress": [{"ip": %[2]q}]},
			"conditions": [
				{"type": "LoadBalancerReady", "status": "True", "lastTransitionTime": %[3]q},
				{"type": "NetworkConfigured", "status": "True", "lastTransitionTime": %[3]q},
				{"type": "Ready", "status": "True", "lastTransitionTime": %[3]q}]}}`,
			item.Metadata.Generation, ip, time.Now().Format(time.RFC3339))
		if err := client.Raw().Patch(types.MergePatchType).
			AbsPath(ingressAPI, "namespaces", item.Metadata.Namespace, "ingresses", item.Metadata.Name, "status").Body(
			status).Do(ctx).Error(); err != nil {
			return err
		}
	}
	return nil
}
