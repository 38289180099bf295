FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/stockade ./cmd/stockade && mkdir /out/data

# The base has CA certificates, time zones and an unprivileged user, and no shell.
FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /out/stockade /usr/local/bin/stockade
COPY --from=build --chown=65532:65532 /out/data /data
WORKDIR /data
VOLUME /data
ENV STOCKADE_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/stockade"]
CMD ["serve"]
