// Package s3 keeps a fleet's artifacts in S3, or in any store that speaks its protocol. They are laid
// out as in a folder, so either can be copied to the other.
package s3

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

// Scheme begins the address of a bucket.
const Scheme = "s3://"

// Open returns the artifacts at s3://BUCKET or s3://BUCKET/PREFIX, once it has seen the bucket. Getenv gives
// AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL, AWS_REGION, and the keys, which otherwise come from AWS's credentials file.
func Open(ctx context.Context, address string, getenv func(string) string) (ports.Artifacts, error) {
	bucket, prefix, _ := strings.Cut(strings.TrimPrefix(address, Scheme), "/")
	if bucket == "" || strings.ContainsAny(bucket, "@:") {
		return nil, ports.Invalid(errors.New("a bucket's address is s3://BUCKET or s3://BUCKET/PREFIX; its server goes in AWS_ENDPOINT_URL, and its keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"))
	}
	server, err := url.Parse(cmp.Or(getenv("AWS_ENDPOINT_URL_S3"), getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" || server.User != nil || strings.Trim(server.Path, "/") != "" {
		return nil, ports.Invalid(errors.New("AWS_ENDPOINT_URL must be like https://HOST or http://HOST:PORT, with no path and no password"))
	}
	client, err := minio.New(server.Host, &minio.Options{
		Secure: server.Scheme == "https", Region: cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION")),
		Creds: credentials.NewChainCredentials([]credentials.Provider{
			&credentials.Static{Value: credentials.Value{
				AccessKeyID: getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: getenv("AWS_SESSION_TOKEN"), SignerType: credentials.SignatureV4,
			}},
			&credentials.FileAWSCredentials{Filename: getenv("AWS_SHARED_CREDENTIALS_FILE"), Profile: getenv("AWS_PROFILE")},
		}),
	})
	if err != nil {
		return nil, ports.Invalid(fmt.Errorf("AWS_ENDPOINT_URL: %w", err))
	}
	if there, err := client.BucketExists(ctx, bucket); err != nil {
		return nil, fmt.Errorf("reach the bucket %s at %s: %w; check AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", bucket, server.Host, err)
	} else if !there {
		return nil, ports.Invalid(fmt.Errorf("%s has no bucket %s; make it first", server.Host, bucket))
	}
	named := func(name string) shelf { return shelf{client, bucket, path.Join(prefix, name)} }
	return artifacts{named("blobs"), cache{named("work")}, named("agreed")}, nil
}

// A shelf is the objects under one prefix, each named by a digest.
type shelf struct {
	client         *minio.Client
	bucket, prefix string
}

// with calls do with an object's key, and names the object in its error.
func (s shelf) with(ctx context.Context, digest string, do func(key string) error) error {
	if err := cmp.Or(ctx.Err(), disk.CheckDigest(digest)); err != nil {
		return err
	}
	key := path.Join(s.prefix, digest)
	err := do(key)
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		err = ports.ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("%s%s/%s: %w", Scheme, s.bucket, key, err)
	}
	return nil
}

func (s shelf) put(ctx context.Context, digest string, data []byte, options minio.PutObjectOptions) error {
	return s.with(ctx, digest, func(key string) error {
		// One request leaves no parts behind if it is cut off.
		options.DisableMultipart, options.SendContentMd5 = true, true
		_, err := s.client.PutObject(ctx, s.bucket, key, bytes.NewReader(data), int64(len(data)), options)
		if minio.ToErrorResponse(err).Code == minio.PreconditionFailed {
			return nil
		}
		return err
	})
}

// get returns what check makes of an object.
func (s shelf) get(ctx context.Context, digest string, check func([]byte) ([]byte, error)) (data []byte, err error) {
	err = s.with(ctx, digest, func(key string) error {
		object, _, _, err := minio.Core{Client: s.client}.GetObject(ctx, s.bucket, key, minio.GetObjectOptions{})
		if err != nil {
			return err
		}
		defer object.Close()
		whole, err := io.ReadAll(object)
		if err == nil {
			data, err = check(whole)
		}
		return err
	})
	return data, err
}

func (s shelf) Delete(ctx context.Context, digest string) error {
	return s.with(ctx, digest, func(key string) error { return s.client.RemoveObject(ctx, s.bucket, key, minio.RemoveObjectOptions{}) })
}

type artifacts struct {
	shelf
	cache  cache
	agreed shelf
}

func (a artifacts) Cache() ports.Cache { return a.cache }

func (a artifacts) Put(ctx context.Context, data []byte) (string, error) {
	digest := disk.Digest(data)
	return digest, a.put(ctx, digest, data, minio.PutObjectOptions{})
}

func (a artifacts) Get(ctx context.Context, digest string) ([]byte, error) {
	return a.get(ctx, digest, func(data []byte) ([]byte, error) {
		if disk.Digest(data) != digest {
			return nil, fmt.Errorf("%w: its SHA-256 is not the one in its name", ports.ErrDamaged)
		}
		return data, nil
	})
}

func (a artifacts) Has(ctx context.Context, digest string) (bool, error) {
	err := a.with(ctx, digest, func(key string) error {
		_, err := a.client.StatObject(ctx, a.bucket, key, minio.StatObjectOptions{})
		return err
	})
	if errors.Is(err, ports.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func (a artifacts) Agree(ctx context.Context, key string, data []byte) ([]byte, error) {
	var unlessThere minio.PutObjectOptions
	unlessThere.SetMatchETagExcept("*")
	if err := a.agreed.put(ctx, key, data, unlessThere); err != nil {
		return nil, err
	}
	return a.agreed.get(ctx, key, func(data []byte) ([]byte, error) { return data, nil })
}

type cache struct{ shelf }

func (c cache) Put(ctx context.Context, key string, data []byte) error {
	return c.put(ctx, key, sealed.Cache.Seal(data), minio.PutObjectOptions{})
}

func (c cache) Get(ctx context.Context, key string) ([]byte, error) {
	return c.get(ctx, key, func(object []byte) ([]byte, error) {
		data, err := sealed.Cache.Open(object)
		if err != nil {
			return nil, fmt.Errorf("%w (%w)", ports.ErrNotFound, err)
		}
		return data, nil
	})
}
