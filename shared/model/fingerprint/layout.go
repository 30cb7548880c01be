package fingerprint

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// layouts gives each type's fields, by their JSON names, in the order in which they are encoded. A field that ends
// in ! is encoded even when it is empty. One that begins with - is never encoded.
//
// Stored fingerprints depend on every entry. The only safe edit is to add, with a -, a new field that only gates
// or reports. A new field that changes what a run does needs no entry.
var layouts = map[reflect.Type]string{
	reflect.TypeFor[api.Backend]():      "type config",
	reflect.TypeFor[api.Context]():      "providers backend",
	reflect.TypeFor[api.File]():         "destination! content binaryContent",
	reflect.TypeFor[api.InlineModule](): "files",
	reflect.TypeFor[api.JobSettings]():  "annotations timeoutSeconds",
	reflect.TypeFor[api.KeyRef]():       "name! key! optional",
	reflect.TypeFor[api.NameRef]():      "name!",
	reflect.TypeFor[api.Output]():       "name! json sensitive digest! -shape",
	reflect.TypeFor[api.PodOverrides](): `
		image imagePullSecrets resources env envFrom volumes volumeMounts labels nodeSelector tolerations
		affinity priorityClassName terminationGracePeriodSeconds`,
	reflect.TypeFor[api.ProviderConfigSpec](): "type! source version config inline env secrets",
	reflect.TypeFor[api.ProviderSecret]():     "name! secretKeyRef!",
	reflect.TypeFor[api.Source](): `
		repoURL targetRevision path watchPaths inline module`,
	reflect.TypeFor[api.Sync]():       "enabled period schedule timezone policy",
	reflect.TypeFor[api.Terraform]():  "engine version! tfvarsPath",
	reflect.TypeFor[api.Validation](): "policySelector",
	reflect.TypeFor[api.WorkspaceSpec](): `
		projectRef! source! terraform! autoApply discardStalePlan policy deletionPolicy -suspend sync validation
		variableSetRef values files context backend stateKey serviceAccountName annotations plan apply pod
		-allowEmpty`,

	reflect.TypeFor[corev1.AWSElasticBlockStoreVolumeSource](): "volumeID! fsType partition readOnly",
	reflect.TypeFor[corev1.Affinity]():                         "nodeAffinity podAffinity podAntiAffinity",
	reflect.TypeFor[corev1.AzureDiskVolumeSource](): `
		diskName! diskURI! cachingMode fsType readOnly kind`,
	reflect.TypeFor[corev1.AzureFileVolumeSource](): "secretName! shareName! readOnly",
	reflect.TypeFor[corev1.CSIVolumeSource](): `
		driver! readOnly fsType volumeAttributes nodePublishSecretRef`,
	reflect.TypeFor[corev1.CephFSVolumeSource](): `
		monitors! path user secretFile secretRef readOnly`,
	reflect.TypeFor[corev1.CinderVolumeSource]():           "volumeID! fsType readOnly secretRef",
	reflect.TypeFor[corev1.ClusterTrustBundleProjection](): "name signerName labelSelector optional path!",
	reflect.TypeFor[corev1.ConfigMapEnvSource]():           "name optional",
	reflect.TypeFor[corev1.ConfigMapKeySelector]():         "name key! optional",
	reflect.TypeFor[corev1.ConfigMapProjection]():          "name items optional",
	reflect.TypeFor[corev1.ConfigMapVolumeSource]():        "name items defaultMode optional",
	reflect.TypeFor[corev1.DownwardAPIProjection]():        "items",
	reflect.TypeFor[corev1.DownwardAPIVolumeFile]():        "path! fieldRef resourceFieldRef mode",
	reflect.TypeFor[corev1.DownwardAPIVolumeSource]():      "items defaultMode",
	reflect.TypeFor[corev1.EmptyDirVolumeSource]():         "medium sizeLimit",
	reflect.TypeFor[corev1.EnvFromSource]():                "prefix configMapRef secretRef",
	reflect.TypeFor[corev1.EnvVar]():                       "name! value valueFrom",
	reflect.TypeFor[corev1.EnvVarSource](): `
		fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef`,
	reflect.TypeFor[corev1.EphemeralVolumeSource]():         "volumeClaimTemplate",
	reflect.TypeFor[corev1.FCVolumeSource]():                "targetWWNs lun fsType readOnly wwids",
	reflect.TypeFor[corev1.FileKeySelector]():               "volumeName! path! key! optional",
	reflect.TypeFor[corev1.FlexVolumeSource]():              "driver! fsType secretRef readOnly options",
	reflect.TypeFor[corev1.FlockerVolumeSource]():           "datasetName datasetUUID",
	reflect.TypeFor[corev1.GCEPersistentDiskVolumeSource](): "pdName! fsType partition readOnly",
	reflect.TypeFor[corev1.GitRepoVolumeSource]():           "repository! revision directory",
	reflect.TypeFor[corev1.GlusterfsVolumeSource]():         "endpoints! path! readOnly",
	reflect.TypeFor[corev1.HostPathVolumeSource]():          "path! type",
	reflect.TypeFor[corev1.ISCSIVolumeSource](): `
		targetPortal! iqn! lun! iscsiInterface fsType readOnly portals chapAuthDiscovery chapAuthSession
		secretRef initiatorName`,
	reflect.TypeFor[corev1.ImageVolumeSource]():    "reference pullPolicy",
	reflect.TypeFor[corev1.KeyToPath]():            "key! path! mode",
	reflect.TypeFor[corev1.LocalObjectReference](): "name",
	reflect.TypeFor[corev1.NFSVolumeSource]():      "server! path! readOnly",
	reflect.TypeFor[corev1.NodeAffinity](): `
		requiredDuringSchedulingIgnoredDuringExecution preferredDuringSchedulingIgnoredDuringExecution`,
	reflect.TypeFor[corev1.NodeSelector]():            "nodeSelectorTerms!",
	reflect.TypeFor[corev1.NodeSelectorRequirement](): "key! operator! values",
	reflect.TypeFor[corev1.NodeSelectorTerm]():        "matchExpressions matchFields",
	reflect.TypeFor[corev1.ObjectFieldSelector]():     "apiVersion fieldPath!",
	reflect.TypeFor[corev1.PersistentVolumeClaimSpec](): `
		accessModes selector resources! volumeName storageClassName volumeMode dataSource dataSourceRef
		volumeAttributesClassName`,
	reflect.TypeFor[corev1.PersistentVolumeClaimTemplate]():     "metadata! spec!",
	reflect.TypeFor[corev1.PersistentVolumeClaimVolumeSource](): "claimName! readOnly",
	reflect.TypeFor[corev1.PhotonPersistentDiskVolumeSource]():  "pdID! fsType",
	reflect.TypeFor[corev1.PodAffinity](): `
		requiredDuringSchedulingIgnoredDuringExecution preferredDuringSchedulingIgnoredDuringExecution`,
	reflect.TypeFor[corev1.PodAffinityTerm](): `
		labelSelector namespaces topologyKey! namespaceSelector matchLabelKeys mismatchLabelKeys`,
	reflect.TypeFor[corev1.PodAntiAffinity](): `
		requiredDuringSchedulingIgnoredDuringExecution preferredDuringSchedulingIgnoredDuringExecution`,
	reflect.TypeFor[corev1.PodCertificateProjection](): `
		signerName keyType maxExpirationSeconds credentialBundlePath keyPath certificateChainPath
		userAnnotations`,
	reflect.TypeFor[corev1.PortworxVolumeSource]():    "volumeID! fsType readOnly",
	reflect.TypeFor[corev1.PreferredSchedulingTerm](): "weight! preference!",
	reflect.TypeFor[corev1.ProjectedVolumeSource]():   "sources! defaultMode",
	reflect.TypeFor[corev1.QuobyteVolumeSource]():     "registry! volume! readOnly user group tenant",
	reflect.TypeFor[corev1.RBDVolumeSource](): `
		monitors! image! fsType pool user keyring secretRef readOnly`,
	reflect.TypeFor[corev1.ResourceClaim]():         "name! request",
	reflect.TypeFor[corev1.ResourceFieldSelector](): "containerName resource! divisor!",
	reflect.TypeFor[corev1.ResourceRequirements]():  "limits requests claims",
	reflect.TypeFor[corev1.ScaleIOVolumeSource](): `
		gateway! system! secretRef! sslEnabled protectionDomain storagePool storageMode volumeName fsType
		readOnly`,
	reflect.TypeFor[corev1.SecretEnvSource]():               "name optional",
	reflect.TypeFor[corev1.SecretKeySelector]():             "name key! optional",
	reflect.TypeFor[corev1.SecretProjection]():              "name items optional",
	reflect.TypeFor[corev1.SecretVolumeSource]():            "secretName items defaultMode optional",
	reflect.TypeFor[corev1.ServiceAccountTokenProjection](): "audience expirationSeconds path!",
	reflect.TypeFor[corev1.StorageOSVolumeSource](): `
		volumeName volumeNamespace fsType readOnly secretRef`,
	reflect.TypeFor[corev1.Toleration]():                "key operator value effect tolerationSeconds",
	reflect.TypeFor[corev1.TypedLocalObjectReference](): "apiGroup! kind! name!",
	reflect.TypeFor[corev1.TypedObjectReference]():      "apiGroup! kind! name! namespace",
	reflect.TypeFor[corev1.Volume](): `
		name! hostPath emptyDir gcePersistentDisk awsElasticBlockStore gitRepo secret nfs iscsi glusterfs
		persistentVolumeClaim rbd flexVolume cinder cephfs flocker downwardAPI fc azureFile configMap
		vsphereVolume quobyte azureDisk photonPersistentDisk projected portworxVolume scaleIO storageos csi
		ephemeral image`,
	reflect.TypeFor[corev1.VolumeMount](): `
		name! readOnly recursiveReadOnly mountPath! subPath mountPropagation subPathExpr`,
	reflect.TypeFor[corev1.VolumeProjection](): `
		secret downwardAPI configMap serviceAccountToken clusterTrustBundle podCertificate`,
	reflect.TypeFor[corev1.VolumeResourceRequirements](): "limits requests",
	reflect.TypeFor[corev1.VsphereVirtualDiskVolumeSource](): `
		volumePath! fsType storagePolicyName storagePolicyID`,
	reflect.TypeFor[corev1.WeightedPodAffinityTerm]():  "weight! podAffinityTerm!",
	reflect.TypeFor[metav1.LabelSelector]():            "matchLabels matchExpressions",
	reflect.TypeFor[metav1.LabelSelectorRequirement](): "key! operator! values",
	reflect.TypeFor[metav1.ObjectMeta](): `
		name generateName namespace labels annotations finalizers`,
}
