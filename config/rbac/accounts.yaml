# One account for each function. magos-events watches for the event sources.
# magos-serve has the rights of them all, and is used only by `magos serve`.
apiVersion: v1
kind: Namespace
metadata:
  name: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-workspace
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-project
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-variableset
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-approval
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-gitpush
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-claim
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-notify
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-pullrequest
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-schedule
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-webhook
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-events
  namespace: magos-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-serve
  namespace: magos-system
---
# For the Jobs that make tool packages.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: magos-packages
  namespace: magos-system
