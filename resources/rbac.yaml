# The least that Leaseline needs. Apply it, then put the operator in the group leaseline-viewers, or change the
# subjects of the three bindings. docs/permissions.md says what each rule buys, and what a port-forward allows.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: leaseline
rules:
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list, watch]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1beta1.metrics.k8s.io, v1.metrics.k8s.io]
    verbs: [get]
  # The API server's own. The scheduler and the controller-manager ask it whether we may read theirs.
  - nonResourceURLs: [/metrics]
    verbs: [get]
  # Only EKS has this API.
  - apiGroups: [metrics.eks.amazonaws.com]
    resources: [ksh/metrics, kcm/metrics]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: leaseline
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: leaseline}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: leaseline-viewers}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leaseline-leases
  namespace: kube-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: leaseline-leases
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leaseline-leases}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: leaseline-viewers}
---
# This is not a read-only right: it reaches every loopback port of the nodes that these pods run on.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leaseline-port-forward
  namespace: kube-system
rules:
  - apiGroups: [""]
    resources: [pods/portforward]
    # A WebSocket needs get, and from Kubernetes 1.35 also create.
    verbs: [get, create]
    # Put your control-plane pods' names here. `leaseline check` lists them.
    resourceNames: [
      kube-scheduler-cp-1, kube-scheduler-cp-2, kube-scheduler-cp-3,
      kube-controller-manager-cp-1, kube-controller-manager-cp-2, kube-controller-manager-cp-3,
      kube-apiserver-cp-1, kube-apiserver-cp-2, kube-apiserver-cp-3,
      etcd-cp-1, etcd-cp-2, etcd-cp-3]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: leaseline-port-forward
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leaseline-port-forward}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: leaseline-viewers}
