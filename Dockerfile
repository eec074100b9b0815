FROM node:22-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:22-slim
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global --ignore-scripts /packed/loopwatch-*.tgz && install -d -o node -g node /data
USER node
ENV LOOPWATCH_HOST=0.0.0.0 LOOPWATCH_DATA=/data XDG_CONFIG_HOME=/data/config
VOLUME /data
EXPOSE 4848
HEALTHCHECK --start-period=30s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 4848}/api/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
CMD ["loopwatch", "serve"]
