# The cache server. docs/docker.md shows how to run it.
ARG BASE=debian:12-slim

FROM $BASE AS build
COPY . /src
RUN /src/dev package

FROM $BASE
COPY --from=build /src/build/bzwhy_*.deb /tmp/
RUN apt-get update -qq \
  && apt-get install -qq -y --no-install-recommends /tmp/bzwhy_*.deb ca-certificates \
  && rm -rf /tmp/bzwhy_*.deb /var/lib/apt/lists/* \
  && useradd --uid 8975 --user-group --no-create-home --home-dir /data bzwhy \
  && install -d -o bzwhy -g bzwhy -m 700 /data

USER 8975:8975
# So that `bzwhy cache` finds the store without --dir.
ENV XDG_CACHE_HOME=/data
VOLUME /data
EXPOSE 8975
# --quiet keeps the owner's token out of the container's log.
ENTRYPOINT ["bzwhy", "serve", "--quiet", "--listen=0.0.0.0:8975"]
CMD ["--tls-cert=/tls/cert.pem", "--tls-key=/tls/key.pem"]
