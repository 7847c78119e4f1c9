# First build and push the image, then:
#   kubectl create configmap kindred --from-file=prod.yaml
#   kubectl create secret generic kindred --from-literal=SOCIAL_DB=postgres://... --from-literal=RESULTS_DB=postgres://...
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kindred-follows
spec:
  schedule: "30 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 21600
  jobTemplate:
    spec:
      backoffLimit: 2
      podFailurePolicy:
        rules:
          # A bad config or a failed data check would only fail again.
          - action: FailJob
            onExitCodes: {operator: In, values: [2, 3]}
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: kindred
              image: registry.example.com/kindred:latest
              args: [run, -c, /etc/kindred/prod.yaml, --as-of, yesterday, --publish]
              envFrom:
                - secretRef: {name: kindred}
              volumeMounts:
                - {name: config, mountPath: /etc/kindred, readOnly: true}
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {memory: 8Gi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
          volumes:
            - name: config
              configMap: {name: kindred}
