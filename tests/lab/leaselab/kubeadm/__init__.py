"""A real one-node kubeadm cluster, with a kubelet, containerd and static pods, in namespaces of its own."""
