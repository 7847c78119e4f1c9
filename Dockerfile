# BUILD_IMAGE needs Go and CA certificates. RUNTIME_IMAGE needs nothing.
ARG BUILD_IMAGE=golang:1.26
ARG RUNTIME_IMAGE=scratch

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# VERSION is what --version prints and each run records.
ARG VERSION=
# The binary is static, and carries its own time zones (time/tzdata).
RUN CGO_ENABLED=0 go build -ldflags="-s -w -X main.linkedVersion=${VERSION}" -o /out/kindred ./cmd/kindred \
    && mkdir -p /out/folders/data /out/folders/tmp \
    && chmod 1777 /out/folders/data /out/folders/tmp

FROM ${RUNTIME_IMAGE}
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/kindred /usr/local/bin/
# Any user may write to /data and /tmp, so that --user and runAsUser work.
COPY --from=build /out/folders/ /
ENV HOME=/data PATH=/usr/local/bin:/usr/bin:/bin
USER 65532:65532
WORKDIR /data
ENTRYPOINT ["kindred"]
CMD ["--help"]
