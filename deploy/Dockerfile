# From the repository's root: docker build -f deploy/Dockerfile -t cuebus:0.1.0 .
ARG NODE_IMAGE=docker.io/library/node:24-bookworm-slim
ARG NATS_IMAGE=docker.io/library/nats:2.15.3-alpine

FROM ${NATS_IMAGE} AS nats

# Agents' commands see this stage's /usr, so it holds their tools too. Add more, such as chromium, in EXTRA_PACKAGES.
FROM ${NODE_IMAGE} AS base
ARG EXTRA_PACKAGES=""
RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      bubblewrap ca-certificates curl git jq patch procps python3 python3-pip python3-venv tini unzip ${EXTRA_PACKAGES} \
 && rm -rf /var/lib/apt/lists/*

# Many MCP servers are started with uvx, as others are with npx. Both install into HOME.
FROM base AS uv
RUN python3 -m pip install --only-binary :all: --target /opt/uv uv==0.14.0 && /opt/uv/bin/uvx --version

FROM base AS build
WORKDIR /source
COPY . .
# A build installs its dependencies at its first start.
RUN npm run build -- /opt/cuebus && /opt/cuebus/deploy/launcher/cuebus.mjs --version

FROM base
COPY --from=nats /usr/local/bin/nats-server /usr/local/bin/
COPY --from=uv /opt/uv/bin/uv /opt/uv/bin/uvx /usr/local/bin/
COPY --from=build /opt/cuebus /opt/cuebus
RUN ln -s /opt/cuebus/deploy/launcher/cuebus.mjs /usr/local/bin/cuebus \
 && install -d -o 1000 -g 1000 /var/lib/cuebus
ENV HOME=/home/node CUEBUS_HOME=/var/lib/cuebus XDG_CACHE_HOME=/tmp/cache
USER 1000:1000
WORKDIR /var/lib/cuebus
EXPOSE 7420 7421
ENTRYPOINT ["tini", "--", "cuebus"]
CMD ["serve", "--grpc", "0.0.0.0:7420", "--http", "0.0.0.0:7421"]
